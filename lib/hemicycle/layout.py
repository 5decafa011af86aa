"""The names in a study's folder."""

MARK = "hemicycle-study.txt"  # by which a study is known, even before its first commit
DATA = "data"
MANIFESTS = "manifests"
LEASES = "leases"
SETTINGS = "settings.toml"
CODEBOOK = "codebook.csv"
REPORT = "report.html"
FIGURES = "figures"
LOG = "spark.log"
OWN_NAMES = (MARK, DATA, MANIFESTS, LEASES, SETTINGS, CODEBOOK, REPORT, FIGURES, LOG)
