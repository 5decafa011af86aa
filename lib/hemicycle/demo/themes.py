"""The planted themes. Each has its words, the commonest first."""

_THEMES = {
    "health": "hospital patient doctor nurse surgery clinic medicine ward vaccine treatment ambulance pharmacy "
    "cancer diagnosis therapy midwife infection prescription dentist surgeon",
    "schools": "school teacher pupil classroom curriculum exam literacy student lesson parent university tuition "
    "library homework scholarship textbook diploma campus apprentice kindergarten",
    "tax": "tax budget income deficit revenue debt pension wage inflation treasury allowance rebate surplus "
    "audit levy exemption bracket loophole dividend taxpayer",
    "farming": "farm farmer crop harvest dairy livestock grain soil pasture subsidy orchard cattle wheat "
    "fertiliser tractor sheep barley vineyard pesticide irrigation",
    "transport": "railway road train bus ticket station bridge traffic commuter motorway tunnel fare freight "
    "timetable tram junction airport ferry bicycle congestion",
    "justice": "police court crime prison judge sentence victim trial offender lawyer jury witness verdict bail "
    "fraud parole burglary prosecutor custody probation",
    "housing": "housing rent tenant landlord mortgage apartment builder eviction homelessness lease suburb "
    "deposit dwelling zoning estate property shelter renovation architect bedroom",
    "fisheries": "fishery fish quota vessel harbour trawler cod herring fleet catch coast net salmon mackerel crew "
    "skipper shellfish ocean lobster hatchery",
    "floods": "flood river dam rescue evacuation rainfall storm emergency sandbag embankment relief insurance "
    "mud warning drainage disaster damage volunteer pump valley",
    "renewables": "wind turbine solar panel grid battery electricity emission carbon megawatt energy climate "
    "storage cable rooftop efficiency hydrogen generator meter blade",
    "nuclear": "nuclear reactor uranium radiation waste fuel fission coolant isotope decommissioning plutonium "
    "shielding rod enrichment meltdown inspector containment dosage atom repository",
    "privacy": "privacy internet software encryption algorithm platform password surveillance consent database "
    "hacker website cookie server tracking smartphone browser identity broadband app",
    "procedure": "motion amendment committee clause reading vote session agenda paragraph order schedule minute "
    "adjournment division ruling quorum petition procedure chamber debate",
}
THEMES = {name: words.split() for name, words in _THEMES.items()}

# What each party speaks of more than the others do.
PARTIES = {
    "Northern Party": ["health", "schools"],
    "Southern Party": ["tax", "justice"],
    "Eastern Party": ["housing", "transport"],
    "Western Party": ["farming", "fisheries"],
}

# Stop words alone, around three words of a theme.
SENTENCES = [
    "We must think about the {} and the {} before any {}.",
    "There can be no {} without the {} and its {}.",
    "What will they do about the {}, the {} and the {}?",
    "I want to say that the {} is more than a {} or a {}.",
    "Everyone knows about the {}, but few see the {} behind the {}.",
    "Give us the {} first, and then the {} with its {}.",
]
