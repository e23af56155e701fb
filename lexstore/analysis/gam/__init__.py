"""Gaussian additive mixed models, written and fitted by REML as in R's mgcv (Wood 2017)."""
