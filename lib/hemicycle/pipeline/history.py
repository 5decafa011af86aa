"""Which files a study holds after a run or an update. Nothing here reads a speech."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from hemicycle.errors import HemicycleError
from hemicycle.locations import seen_from
from hemicycle.sources.files.listing import InputFile, exists, list_place, with_digest
from hemicycle.study.results import Failure
from hemicycle.study.store.files import Output
from hemicycle.study.store.inputs import FRAME, Frame, HeldFile, Inputs, Place
from hemicycle.wording import first_of

Say = Callable[[str], None]
_NAMED = 5  # files, in a line about many
_TRIED = 20  # of a place's files, to see whether it is where they are


def with_locations(inputs: Inputs, change: Callable[[str], str]) -> Inputs:
    """With `change` applied to every location."""
    places = [replace(place, location=change(place.location)) for place in inputs.places]
    side_tables = {
        kind: replace(table, locations=list(map(change, table.locations)), former=list(map(change, table.former)))
        for kind, table in inputs.side_tables.items()
    }
    return replace(inputs, places=places, side_tables=side_tables)


def located(inputs: Inputs, here: str, home: str) -> Inputs:
    """With full locations. If the study has moved from `home`, each input has come along, or else is where it was."""
    places = {place.location: place for place in inputs.places}

    def locate(stored: str) -> str:
        moved, stayed = seen_from(here, stored), seen_from(home or here, stored)
        if moved == stayed:
            return moved
        place = places.get(stored)
        signs = [replace(place, location=moved).uri(file.name) for file in place.files[-_TRIED:]] if place else []
        is_named = not stored.endswith(("..", "/.")) and stored != "."  # any study has a folder around it
        return (
            moved
            if any(map(exists, signs)) or (is_named and exists(moved) and not (place and exists(stayed)))
            else stayed
        )

    return with_locations(inputs, locate)


def after_run(inputs: Inputs, locations: Sequence[str], frames: Sequence[Output[None]], say: Say) -> Inputs:
    """Just these inputs. If the study has them all already, it keeps its updates."""
    held, apart, places = {file.uri: file.held for file in inputs.files}, _side_files(inputs), []
    for location in sorted(set(locations)):
        depth, listed = list_place(location)
        if not listed:
            raise HemicycleError(f"{location} holds no files.")
        own = [file for file in listed if file.uri not in apart]
        apart.update(file.uri for file in own)
        places.append(Place(location, depth, [_held(file, held.get(file.uri)) for file in own]))
    after = Inputs(places, list(map(Frame, frames)), inputs.side_tables)

    arrivals = {file.key: file.held.arrival for file in inputs.files}
    if set(arrivals) == {file.key for file in after.files}:
        by_uri = {file.uri: arrivals[file.key] for file in after.files}
        return _with_arrivals(replace(after, is_update=inputs.is_update), by_uri)
    uris, digests = {file.uri for file in after.files}, {file.held.digest for file in after.files}
    lost = [file for file in inputs.files if file.held.digest not in digests]
    if dropped := {file.held.name + " as it was" * (file.uri in uris) for file in lost}:
        say(f"Dropped, since the inputs do not have them: {some(dropped)}. `hemicycle undo` brings them back.")
    return _with_arrivals(after, defaultdict(int))


def after_update(inputs: Inputs, locations: Sequence[str], frames: Sequence[Output[None]], say: Say) -> Inputs:
    """With the files at `locations` as they now are. One that has vanished stays, unless it turns up elsewhere."""
    apart, arrival = _side_files(inputs), 1 + max((file.held.arrival for file in inputs.files), default=0)
    depths = {place.location: place.depth for place in inputs.places}
    entries = [(place.uri(file.name), (place.location, file)) for place in inputs.places for file in place.files]
    held = {uri: entry for uri, entry in sorted(entries, key=lambda each: each[1][1].arrival) if uri not in apart}
    # Format 1 kept a changed file's earlier versions too. They go only once the file has been seen again.
    earlier = [(uri, entry) for uri, entry in entries if held.get(uri, entry) != entry]
    listings: dict[str, dict[str, InputFile]] = {}
    for location in sorted(set(locations)):
        depth, listed = list_place(location)
        depths.setdefault(location, depth)
        listings[location] = {file.uri: file for file in listed if file.uri not in apart}
        for uri, file in listings[location].items():
            if uri in held:
                place, before = held[uri]
                now = _held(file, before)._replace(name=before.name)
                held[uri] = place, now if now.digest == before.digest else now._replace(arrival=arrival)

    twins, first_seen = defaultdict(list), {entry.digest: entry.arrival for _, (_, entry) in entries}
    for uri, (_, entry) in held.items():
        twins[entry.digest].append(uri)
    for location, listing in listings.items():
        for uri in [uri for uri in listing if uri not in held]:
            new = _held(listing[uri], None)
            new = new._replace(arrival=first_seen.get(new.digest, arrival))  # a backup is no later than its original
            elsewhere = [twin for twin in twins[new.digest] if twin in held and twin not in listing]
            if vanished := [twin for twin in elsewhere if not exists(twin)]:
                former = min(vanished, key=lambda twin: not twin.endswith(new.name))
                held[uri] = location, new._replace(arrival=held.pop(former)[1].arrival)
            elif not any(_says_the_same(twin, uri) for twin in elsewhere):
                held[uri] = location, new

    files = defaultdict(list)
    unseen = [
        (uri, entry) for uri, entry in earlier if uri in held and not any(uri in each for each in listings.values())
    ]
    for _, (location, entry) in sorted([*held.items(), *unseen], key=lambda each: (each[0], each[1][1].arrival)):
        files[location].append(entry)
    if gone := [uri for uri, (location, _) in held.items() if location in listings and uri not in listings[location]]:
        say(f"Gone: {some(gone)}. The study keeps what they gave, until `hemicycle run INPUT` fits it afresh.")
    kept = {place.location for place in inputs.places if not place.files or listings.get(place.location)}
    places = [Place(each, depths[each], files[each]) for each in sorted(depths) if files[each] or each in kept]
    known = {frame.copy.folder for frame in inputs.frames}
    added = [Frame(copy, arrival) for copy in frames if copy.folder not in known]
    return replace(inputs, places=places, frames=inputs.frames + added)


def replaced_files(before: Inputs, after: Inputs) -> str:
    """The names of those that have other content now, for a line to the user."""
    uris, keys = {file.uri for file in after.files}, {file.key for file in after.files}
    return some({file.held.name for file in before.files if file.key not in keys and file.uri in uris})


def brings_speeches(before: Inputs, after: Inputs, failed: Mapping[str, Failure], fail: Mapping[str, Failure]) -> bool:
    """Whether an update has more than stray files. `failed` and `fail` are the ingest's failures before and after it.

    Raises HemicycleError if it would cost a file's speeches, or if it has nothing but files that cannot be read.
    """
    old, new = ({file.key: file for file in each.files} for each in (before, after))
    lost = {file.uri for key, file in old.items() if key not in new and key not in failed}
    arrived = [(file, fail.get(key)) for key, file in new.items() if key not in old]
    if broken := [f"  {file.held.name}: {failure.cause}" for file, failure in arrived if failure and file.uri in lost]:
        raise HemicycleError("\n".join(["Nothing was updated, since files have changed and cannot be read:", *broken]))
    if lost or any(failure is None or failure.gave_some for _, failure in arrived):
        return True
    corrupt = [f"  {file.held.name}: {each.cause}" for file, each in arrived if each and each.kind == "corrupt"]
    if corrupt:
        raise HemicycleError("\n".join(["No speeches were found in the new files.", *corrupt[: 2 * _NAMED]]))
    return False


def _held(file: InputFile, earlier: HeldFile | None) -> HeldFile:
    """Only a file that was written since is read for its digest."""
    is_untouched = earlier and (earlier.size, earlier.stamp) == (file.size, file.stamp)
    digest = earlier.digest if earlier and is_untouched else with_digest(file).digest
    return HeldFile(file.name, file.size, file.stamp, digest, earlier.arrival if earlier else 0)


def _says_the_same(first: str, second: str) -> bool:
    """Of two files with one content. A text file's name and folder give its speech's id and date."""
    return not second.lower().endswith(".txt") or first.split("/")[-2:] == second.split("/")[-2:]


def _side_files(inputs: Inputs) -> set[str]:
    """They may lie among the record's files, and are no speeches."""
    locations = [each for table in inputs.side_tables.values() for each in table.locations + table.former]
    return {file.uri for location in locations for file in list_place(location)[1]}


def _with_arrivals(inputs: Inputs, by_uri: Mapping[str, int]) -> Inputs:
    places = [
        replace(place, files=[file._replace(arrival=by_uri[place.uri(file.name)]) for file in place.files])
        for place in inputs.places
    ]
    frames = [replace(frame, arrival=by_uri[frame.copy.path(FRAME)]) for frame in inputs.frames]
    return replace(inputs, places=places, frames=frames)


def some(names: Iterable[str]) -> str:
    """The first few in order, and how many more there are."""
    return first_of(sorted(names), _NAMED)
