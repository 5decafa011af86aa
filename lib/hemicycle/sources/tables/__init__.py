"""Tables as people save them: speeches, rosters, terms, events and the codebook."""
