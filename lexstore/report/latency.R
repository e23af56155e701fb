# Fits the models of a `lexstore latency` run with mgcv. Run `Rscript latency.R`, or source it from its folder.
#
# items.csv has one row for each word under each model and fit. `response` is the response after its transform.
# frequency, left_family and right_family are ln(1 + x) of raw_frequency, left_family_size and right_family_size.
#
# lexstore_aic  what lexstore found: n (ln(2 pi RSS / n) + 1) + 2 (edf + 1)
# mgcv_aic      the same formula on mgcv's fit
# r_aic         R's AIC(), which also allows for the uncertainty of the smoothing parameters

suppressPackageStartupMessages(library(mgcv))

# READ ITEMS

# The fitted models by name, for summary() and plot(): gams[["cam leave_one_out proximities"]]
gams <- list()

compare <- function(model, fit, variant, lexstore_aic, formula) {
  # The baseline uses no measure, so any one model's rows serve.
  rows <- items[items$fit == fit & items$model == (if (model == "baseline") items$model[1] else model), ]
  text <- intersect(all.vars(formula), names(classes))
  rows[text] <- lapply(rows[text], factor)
  # gam() takes hours over thousands of random intercepts. bam() maximises the same likelihood in minutes.
  fitted <- if (sum(vapply(rows[text], nlevels, 0)) > 500) {
    bam(formula, data = rows, method = "fREML", chunk.size = nrow(rows))
  } else {
    gam(formula, data = rows, method = "REML")
  }
  gams[[paste(model, fit, variant)]] <<- fitted
  n <- nrow(rows)
  mgcv_aic <- n * (log(2 * pi * sum(residuals(fitted)^2) / n) + 1) + 2 * (sum(fitted$edf) + 1)
  data.frame(model, fit, variant, n, lexstore_aic, mgcv_aic, r_aic = AIC(fitted))
}

results <- rbind(
  # REGRESSIONS
)

options(width = 200)
print(format(results, nsmall = 2), row.names = FALSE)
