"""Latent Dirichlet allocation: the sampler and its kernels."""
