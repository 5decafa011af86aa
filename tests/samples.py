"""A tiny made-up file in each parliament's format."""

EP_TURN = """<a name="{anchor}"></a><table><tr><td><img src="/mepphoto/{photo}.jpg"/></td><td>
<p class="contents"><span class="doc_subtitle_level1_bis"><span class="bold">{label}</span></span> {text}</p>
</td></tr></table>"""


def ep_page(turns, day="2009-03-11", item="001"):
    blocks = [
        EP_TURN.format(anchor=f"3-{item}-{number:03d}", photo=photo, label=label, text=text)
        for number, (photo, label, text) in enumerate(turns)
    ]
    return f"""<html><head><meta name="title" content="Verbatim report - Cod quotas (debate) - Wednesday"/>
<meta name="sipade-type" content="CRE"/>
<link rel="canonical" href="/doceo/document/CRE-6-{day}-ITM-{item}_EN.html"/></head><body>
<a name="3-999"></a><table><tr><td><p class="contents"><span class="bold">A heading</span></p></td></tr></table>
{"".join(blocks)}</body></html>"""


EP_HTML = ep_page(
    [
        (9, "Der Präsident. −", "The next item is the report."),
        (1, "Member 1 (Greens/ALE).", '– <span class="italic">(DE)</span> Cod is scarce.</p><p class="contents">'
         '(<span class="italic">Applause</span>)</p><p class="contents">So is herring.'),
        (2, "Member 2,", '<span class="italic">on behalf of the PSE Group</span>. – Quotas work.'),
        (3, "Member 3 (NI),", '<span class="italic">in writing. </span>– I voted against.'),
        ("photo_generic", "Guest 4,", '<span class="italic">Member of the Commission</span>. – We agree.'),
    ]
)  # fmt: skip

EP_XML = """<HTML><HEAD><META>11-02-2021</META></HEAD><DEBATS><CHAPTER NUMBER="1">
<TL-CHAP VL="DE">Kabeljau</TL-CHAP><TL-CHAP VL="EN">Cod quotas</TL-CHAP>
<NUMERO ACT="4-001-0000"/><INTERVENTION><ORATEUR PP="NULL" MEPID="9" LIB="Member | 9">
<EMPHAS NAME="B">Puhemies. – </EMPHAS></ORATEUR><PARA>Seuraava asia.</PARA></INTERVENTION>
<NUMERO ACT="4-002-0000"/><INTERVENTION><ORATEUR PP="S-D" MEPID="1" LIB="Member | 1" SPEAKER_TYPE="ecrit">
<EMPHAS NAME="B">Member 1 (<PP>S&amp;D</PP>), </EMPHAS></ORATEUR><PARA><EMPHAS NAME="I">in writing</EMPHAS>.
– Cod is <EMPHAS NAME="I">(inaudible)</EMPHAS> scarce.</PARA></INTERVENTION>
<NUMERO ACT="4-003-0000"/><INTERVENTION><ORATEUR PP="NULL" MEPID="0" LIB="Guest | 4">
<EMPHAS NAME="B">Guest 4. –</EMPHAS></ORATEUR><PARA>We agree.</PARA></INTERVENTION></CHAPTER></DEBATS></HTML>"""

EUROPARL = """<CHAPTER ID=1>
Cod quotas
<SPEAKER ID=1 NAME="President">
The next item.
<SPEAKER ID=2 LANGUAGE="DE" NAME="Member 1" AFFILIATION="PSE">
. (DE) Cod is scarce.
<P>
(Applause)
<P>
So is herring.
"""

NZ_HANSARD = """<html><head><meta name="DC.Title" content="Fisheries Bill"/><meta name="DC.Date" content="2009-09-15"/>
<meta name="NZGLS.Identifier" content="49HansD_20090916_00000001"/></head><body><div class="copy">
<p class="Speech"><a name="time_15:07:31"></a><strong>Hon MEMBER 1 (Co-Leader—Māori Party)</strong> <strong>:</strong>
Our whānau fish. [<em>Interruption</em>]</p><p class="a">They always have.</p>
<p class="Interjection"><strong>Hon Members</strong>: No!</p>
<p class="Intervention"><strong>The CHAIRPERSON (Member 9)</strong>: Order.</p>
<p class="ContinueSpeech"><strong>Hon MEMBER 1</strong>: And will.</p>
<div class="partyVote"><p class="a">Ayes 64</p></div>
<p class="SubsQuestion"><strong>1. MEMBER</strong> <strong>2 (National—Napier)</strong>
to the <strong>Minister</strong>: Why?</p>
<p class="SubsAnswer"><strong>Hon MEMBER 3 (Minister of Labour)</strong><strong>:</strong> Because.</p>
</div></body></html>"""

PARLAMINT = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="ParlaMint-XX_2020-01-10"><teiHeader>
<meeting ana="#parla.term" n="27"/><settingDesc><setting><date when="2020-01-10"/></setting></settingDesc>
<listOrg><org xml:id="party.A" role="politicalParty"><orgName full="yes">Party A</orgName>
<orgName full="abb">A</orgName></org>
<org xml:id="club.B" role="parliamentaryGroup"><orgName full="abb">B</orgName></org>
</listOrg><listPerson><person xml:id="M1"><persName><surname>1</surname><forename>Member</forename></persName>
<affiliation role="member" ref="#party.A"/><affiliation role="member" ref="#club.B" from="2019" to="2020-02"/>
</person></listPerson></teiHeader><text><body><div><head>Cod quotas</head>
<u xml:id="u1" who="#M9" ana="#chair"><seg>Order.</seg></u>
<u xml:id="u2" who="#M1" ana="#regular"><seg>Cod is<kinesic><desc>Applause</desc></kinesic>scarce.</seg></u>
</div></body></text></TEI>"""

PARLAMINT_TEXT = "ParlaMint-XX_2020-01-10.u1\tCod is [[Applause]] scarce.\n"
PARLAMINT_META = (
    "ID\tDate\tTerm\tSubcorpus\tSpeaker_role\tSpeaker_party\tSpeaker_ID\tSpeaker_name\n"
    "ParlaMint-XX_2020-01-10.u1\t2020-01-10\t27\tReference\tRegular\t-\tM1\t1, Member\n"
)

PARLPARSE = """<publicwhip><major-heading>Fisheries</major-heading><minor-heading>Cod quotas</minor-heading>
<speech id="uk.org.publicwhip/debate/2023-03-28b.1.0" nospeaker="true"><p>Resolved.</p></speech>
<speech id="uk.org.publicwhip/debate/2023-03-28b.1.1" speakername="Member 1" person_id="p/1" type="Start Speech">
<p>Cod is scarce.</p></speech>
<speech id="uk.org.publicwhip/debate/2023-03-28b.1.2" speakername="Member 2" person_id="p/2" type="Start Intervention">
<p>Is it?</p></speech>
<speech id="uk.org.publicwhip/debate/2023-03-28b.1.3" speakername="Member 1" person_id="p/1" type="Continuation Speech">
<p>It is.</p><p class="italic">Question put.</p></speech></publicwhip>"""

PEOPLE = """{"memberships": [
{"id": "m/1", "person_id": "p/1", "on_behalf_of_id": "a", "start_date": "2019-12-13"},
{"id": "m/2", "person_id": "p/2", "on_behalf_of_id": "speaker", "start_date": "2019", "end_date": "2024"}],
"organizations": [{"id": "a", "name": "Party A"}, {"id": "speaker", "name": "Speaker"}],
"persons": [{"id": "p/1", "other_names": [{"note": "Main", "given_name": "Member", "family_name": "1"}]}]}"""

AKOMA_NTOSO = """<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><debate><meta><FRBRWork>
<FRBRuri value="/akn/ie/debateRecord/dail/2015-11-12/debate"/><FRBRdate date="2015-11-12"/></FRBRWork>
<TLCPerson eId="M1" href="/ie/oireachtas/member/id/Member-1" showAs="Ms. Member 1"/></meta><debateBody>
<debateSection><heading>Cod quotas</heading>
<speech by="#M9" eId="s1"><from>An Ceann Comhairle</from><p>Order.</p></speech>
<speech by="#M1" eId="s2"><from>Deputy Member 1</from><p>Cod is scarce.</p></speech>
</debateSection></debateBody></debate></akomaNtoso>"""

OIREACHTAS_ROSTER = '[{"member": "/member/Member-1", "party": "Party_A", "start": "2011-03-09", "end": null}]'

FILES = {
    "ep-html": ("page.html", EP_HTML),
    "ep-xml": ("day.xml", EP_XML),
    "europarl": ("ep-00-01-17.txt", EUROPARL),
    "nz-hansard": ("page.htm", NZ_HANSARD),
    "parlamint": ("sitting.xml", PARLAMINT),
    "parlamint-text": ("ParlaMint-XX_2020-01-10.txt", PARLAMINT_TEXT),
    "parlparse": ("debates.xml", PARLPARSE),
    "parlparse-people": ("people.json", PEOPLE),
    "akoma-ntoso": ("debate.xml", AKOMA_NTOSO),
    "oireachtas-roster": ("parties.json", OIREACHTAS_ROSTER),
}
