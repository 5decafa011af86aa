"""The words that stand around a name in a speaker's label, in the languages that hemicycle supports.

The lists are model-written. Each is a string of entries separated by spaces, with `_` for a space within one. They are
compared without case, accents or full stops, and a hyphen counts as a space.
"""

ARTICLES = "the an a y yr de het der die el la le l il lo o te"
TITLES = """
    mr mrs ms miss mx mdm madam sir dame dr prof professor assoc asst er rev revd hon honourable honorable rt right
    deputy senator sen rep representative congressman congresswoman councillor cllr col capt lt adv engr
    dato datuk tan_sri tun encik puan tuan shri smt alhaji mhe
    herr frau abg abgeordneter abgeordnete mag mmag maga ddr ing dipl_ing dipl_kfm h_c
    mme mlle monsieur madame heer mevrouw dhr mw drs ir
    senor senora sr sr_a sra dona senhor senhora deputado deputada diputado diputada senyor senyora signor signora dott
    onorevole hr fru dl dna domnul doamna poseł posłanka pani poslanec poslankyně mudr judr phdr mgr teachta
    κύριος κυρία г_н г_жа sayın
"""
AFTER_NAMES = """
    mp mep msp mla td mdb mdl mdep qc kc sc obe mbe cbe dbe kbe frs phd esq bsc msc mba llm ll_m llb ll_b bakk pmm cpa
    inc ltd
    replik
"""
# A name with one of these more is another's: a son's, or another country's where those are the speakers.
TELL_APART = "jr sr ii iii iv north south east west new democratic republic united islands equatorial bissau american"
GENERATIONS = "jr sr ii iii iv"

CHAIRS = """
    speaker chair chairman chairwoman chairperson chairmen convener convenor presiding_officer presiding_member
    presidency presidium
    president presidente presidenta presidentin presidenten presidentti präsident präsidentin präsidium
    vorsitzender vorsitzende voorzitter formand formanden talman talmannen forseti puhemies
    ceann_comhairle cheann_comhairle cathaoirleach chathaoirleach uachtarán llywydd lywydd cadeirydd
    māngai_o_te_whare pīka lehendakaria presidentea
    marszałek przewodniczący przewodnicząca elnök ülésvezető
    předseda předsedkyně předsedající predseda predsedníčka predsedajúci predsedajúca
    predsednik predsednica predsedujoči predsedujoča predsjednik predsjednica predsjedavajući predsjedavajuća
    predsedavajući predsedatel preşedinte preşedintele preşedinta pirmininkas pirmininkė
    priekšsēdētājs priekšsēdētāja sēdes_vadītājs sēdes_vadītāja juhataja esimees eesistuja başkan başkanvekili
    πρόεδρος προεδρεύων προεδρεύουσα председател председатель председательствующий председательствующая
    голова головуючий головуюча նախագահ նախագահող
"""
# These may also be joined to the word that follows, as in Vizepräsidentin or Wicemarszałek.
RANKS = """
    deputy assistant associate acting temporary provisional interim first second third senior junior principal chief
    lord joint vice vize vise wice vara ase leas dirprwy onder pod pot místo al αντι заместник зам вице
    erste erster zweite zweiter dritte dritter amtierender amtierende alters förste andre tredje ålders næst
    primeiro primero primera segundo segunda tercero tercera cuarto cuarta
    ensimmäinen toinen oturum meclis istungi posėdžio stortings
"""
# What may stand beside a word for the chair and leave it the chair: the house's own name, and the like.
AFTER_CHAIRS = """
    elect pro tempore tem in the chair of house senate assembly national parliament committees ways and means sitting
    commons lords representatives chamber gníomhach sealadach dros dro asszony úr primero primera segundo segunda
    tercero tercera cuarto cuarta
    de du del della da do di la l des der van séance seance assemblée nationale sénat chambre senado senato camera
    cámara congreso mesa assembleia turno age parlament parlaments parlement parlamento europeo européen european
    bundestages bundestags deutschen nationalrates kamer tweede eerste sejmu senatu psp ședință ședinței
    sveriges riksdags riksdagens folketingets stortingets alþingis eduskunnan riigikogu saeimas seimo
    državnega zbora sabora vekili βουλής της верховної ради україни народното събрание на
"""
# Only a parliament has these, so any role that ends in one is its chair.
OWN_CHAIRS = "talman talmannen puhemies varapuhemies marszałek wicemarszałek comhairle llywydd"
MINISTERS = """
    minister ministers ministerin ministre ministro ministra ministeri ministr ministru ministrul ministrs ministras
    ministar ministrica miniszter miniszterelnök prime premier premierminister primer taoiseach tánaiste
    chancellor treasurer attorney_general solicitor_general secretary_of_state state_secretary home_secretary
    foreign_secretary kanzler kanzlerin staatssekretär staatssekretärin staatssecretaris államtitkár
    ministerpräsident ministerpräsidentin prezes_rady_ministrów sekretarz_stanu podsekretarz_stanu
    secrétaire_d_état statsråd statsråden statsrådet ráðherra υπουργός министър министр міністр nazir bakan
"""
# After a word for the chair, they make it the head of a government.
GOVERNMENTS = """
    gobierno governo govern gouvernement regierung vlády vlade vlády_čr vlády_sr vlade_rh vlade_rs consiglio
    consiglio_dei_ministri consejo_de_ministros правительства министерския_съвет
"""
OFFICES = """
    leader co_leader whip musterer secretary under_secretary spokesperson spokesman spokeswoman clerk commissioner
    rapporteur ombudsman shadow member_for member_of member_in_charge nominated_member constituency_member
    parliamentary_secretary berichterstatter berichterstatterin schriftführer schriftführerin
"""
BEFORE_OFFICES = "government opposition federal cabinet parliamentary parl parlamentarischer parlamentarische state"
COMMITTEES = "committee ausschuss ausschusses commission comisión commissione commissie"
PREPOSITIONS = "of for to and in at with without responsible für des im beim bei voor du della per pour för"
PARTICLES = "de del della den der di da do dos du la le van von ter ten te"  # of surnames

# Words that join the names of co-signers. The second kind also occur within one person's name.
JOINERS = "and et och og agus και ja és oraz ve ir și и"
WEAK_JOINERS = "y e i a en in und"

NOBODY = """
    unknown unmatched unidentified unattributed anonymous nobody none null nil nan na n_a not_found missing
    n_n tbd unbekannt unbekannter okänd ukjent ukendt inconnu onbekend desconocido
    member members deputies senators voice voices lords noble_lord noble_lords interjection interruption interruptions
    zuruf zurufe voix stemmen député députés aelodau
"""
AFTER_NOBODY = "speaker person name male female redner talare orateur"
BEFORE_NOBODY = "some several many all other various an a un une des plusieurs government opposition"
PARTY_WORDS = """
    party partei parti partido partito partij fraktion labour labor lab conservative conservatives con liberal liberals
    lib democrat democrats democratic republican socialist green greens grüne linke independent ind fraktionslos
    crossbench national nationalist unionist
"""
