import pytest
from hemicycle.sources.labels.parser import is_chair, name_words, parse_label
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "label",
    [
        "Assoc Prof Dr Ann Lee",
        "Ms.Ann Lee (Northport).",
        "Ann Lee);",
        "Ann Lee –",
        "LEE, Dr Ann, MP",
        "12. Hon ANN LEE (Minister for Arts, Culture and Heritage):",
        "The Minister of State for Health (Mrs Ann Lee) (for the Minister for Health)",
        "Ann Lee (Northport), Minister for Trade and Industry",
        "Ann Lee on behalf of the Prime Minister",
        "Ann Lee (Member in charge of the Fish (Quota) Bill)",
        "Bundesministerin für Justiz Dr. Ann Lee, LL.M.",
        "Staatssecretaris Ann Lee",
        "Mevrouw Ann Lee [PvdA]",
        "Ann Lee, SPD",
        "THE PRIME MINISTER (ANN LEE)",
        "Anf. 14 Ann Lee (M) replik:",
        "O Sr. Primeiro-Ministro (Ann Lee)",
        "La señora MINISTRA DE HACIENDA (Ann Lee)",
        "La señora VICEPRESIDENTA PRIMERA DEL GOBIERNO (Ann Lee)",
        "Předseda vlády ČR Ann Lee",
        "Místopředseda vlády a ministr vnitra ČR Ann Lee",
        "DR. ANN LEE igazságügyi miniszter",
        "A Sr.ª Ann Lee (BE)",
    ],
)
def test_a_name_is_found_among_titles_seats_offices_and_punctuation(label):
    assert (name_words(label), is_chair(label), parse_label(label).is_joint) == (("ann", "lee"), False, False)


CHAIRS = """
    Mdm Deputy Speaker | [Mr Speaker in the Chair] | The ACTING PRESIDENT pro tempore | The Temporary Chairman
    | Ann Lee (in the Chair) | The Chairman of Ways and Means | Заместник-председател | La presidenta
    | Místopředseda PSP | Første næstformand | Alterspräsident Dr. Lee | ΠΡΟΕΔΡΕΥΩΝ (Ann Lee)
    | El señor VICEPRESIDENTE | Aseesimees | Lehendakaria | Toinen varapuhemies | M. le président
    | An Leas-Cheann Comhairle | O señor presidente | Potpredsjednik | Elnök asszony | Նախագահող | Forseti
    | PRESIDENTE | Posėdžio pirmininkė | Sēdes vadītāja | Te Māngai o te Whare | Il-President | De voorzitter
    | Presidenten | Wicemarszałek Ann Lee | A Sr.ª Presidente | Domnul preşedinte | Председательствующий
    | Predsedajúci | Podpredsednica | Sveriges riksdags talman | BAŞKAN | Головуючий | Y Dirprwy Lywydd
    | The Convener | La señora VICEPRESIDENTA PRIMERA (Lee Tarn)
"""


@pytest.mark.parametrize("label", CHAIRS.split("|"), ids=str.strip)
def test_the_chair_is_known_in_every_language(label):
    assert is_chair(label)


@pytest.mark.parametrize(
    "label",
    [
        "President Lee",
        "President of the Commission",
        "Präsident des Bundesrats",
        "Presidente de la Comisión",
        "Ministerpräsident Lee",
        "Speaker 2",
        "Chairman, Finance Committee",
        "Jan Marszałek",
        "Ann Lee (Chairperson of the Finance Committee)",
    ],
)
def test_other_presidents_and_speakers_are_not_the_chair(label):
    assert not is_chair(label)


@pytest.mark.parametrize("name", ["Le Pen", "De Vries", "Di Pietro", "Don Lee", "Lord Tarn", "Bill Green", "Deputy 7"])
def test_what_only_looks_like_a_title_stays(name):
    assert parse_label(name).name == name


@pytest.mark.parametrize(
    "label", ["NA", "-1", "Unknown", "Unidentified speaker", "An hon. Member", "Some Hon Members", "Mr", "(?)"]
)
def test_placeholders_are_nobody(label):
    assert parse_label(label).name is None


def test_lists_of_names_are_joint_and_names_with_a_conjunction_are_not():
    lists = ["Lee and Tarn", "Ann Lee och Bo Tarn (A)", "Lee, Tarn, Wex", "Ann Lee und Bo Tarn", "Lee & Tarn"]
    names = ["Ann Lee und Tarn", "Lee e Tarn", "Lee, Ann", "The Lord Bishop of Lee and Tarn"]
    assert [parse_label(label).is_joint for label in lists + names] == [True] * 5 + [False] * 4


@given(
    st.lists(
        st.sampled_from([*"()[],;:.–-&' 1", "Mr ", "the ", "Chair ", "Chair-", "Minister ", "of ", "Lee ", "and "])
    )
)
def test_any_label_parses_and_to_the_same_in_capitals(pieces):
    lower, upper = (parse_label(case("".join(pieces))) for case in (str.lower, str.upper))
    assert (lower.is_chair, lower.is_minister, bool(lower.name)) == (
        upper.is_chair,
        upper.is_minister,
        bool(upper.name),
    )


def test_the_chairs_name_follows_the_houses():
    labels = "Předseda PSP Ann Lee", "Vizepräsidentin von der Lee", "Voorzitter Van Lee", "Y Llywydd / The Speaker"
    assert [parse_label(label).name for label in labels] == ["Ann Lee", "von der Lee", "Van Lee", None]
