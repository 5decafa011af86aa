"""Non-negative matrix factorisation: the solver, its kernels, and the second layer."""
