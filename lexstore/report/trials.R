# Fits the single trials of a `lexstore latency` run with lme4, as a start for a model of your own.
#
# trials.csv has every trial of the words in items.csv. `in_mean` marks those that are correct and within the limits.

suppressPackageStartupMessages(library(lme4))

# READ ITEMS
trials <- read.csv(file.path(folder, "trials.csv"), encoding = "UTF-8", na.strings = "", colClasses = c(
  participant = "character", word = "character", correct = "logical", in_mean = "logical"
))

# Each trial with its word's columns, under one model and fit. The word's own rt becomes rt_mean.
trials_with <- function(model, fit) {
  merge(trials, items[items$model == model & items$fit == fit, ], by = "word", suffixes = c("", "_mean"))
}

rows <- trials_with(items$model[1], items$fit[1])
fitted <- lmer(-1000 / rt ~ TERMS, data = rows, subset = in_mean)

cat("Measures of", items$model[1], items$fit[1], "\n")
print(summary(fitted), correlation = FALSE)
