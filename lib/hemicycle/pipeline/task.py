"""One keyed piece of work, and how an executor or the driver carries it out."""

import errno
import gc
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.layout import DATA
from hemicycle.study.store.files import Output, Store, Writer


@dataclass(frozen=True)
class Task:
    """`function(writer, *arguments)` writes tables and returns facts that JSON can hold.

    `key` covers all that the result depends on. Arguments stay small: data travels through the study's files.
    """

    kind: str
    key: str
    function: Callable[..., dict[str, Any] | None]
    arguments: tuple[Any, ...]
    cost: float = 1.0  # relative to the other tasks of the job

    @property
    def folder(self) -> str:
        return f"{DATA}/{self.kind}/{self.key}"


def perform(store: Store, task: Task) -> Output:
    out = Writer(store, task.folder)
    return out.close(task.function(out, *task.arguments))


def on_executor(store: Store, done: Any, task: Task) -> Output | HemicycleError | OSError:
    """Bad input and a full disk come back as values, since Spark would retry them and bury them in its trace."""
    # Spark resets the import caches before each task, and its own zip files then take a tenth of a second to list.
    sys.path[:] = [path for path in sys.path if not path.endswith(".jar")]
    for path in [path for path in sys.path_importer_cache if ".zip" in path or ".jar" in path]:
        del sys.path_importer_cache[path]
    try:
        return store.find(task.folder) or perform(store, task)
    except HemicycleError as error:
        return error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES):
            raise
        return error
    finally:
        done.add(task.cost)
        gc.collect()
        gc.freeze()  # Spark collects garbage after each task, and would walk every module and cache each time
