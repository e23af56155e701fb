# Rscript writes a space in the script's path as ~+~.
script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
folder <- if (length(script) && sys.nframe() == 0) dirname(script) else "."
classes <- c(
  # TEXT COLUMNS
)
items <- read.csv(file.path(folder, "items.csv"), encoding = "UTF-8", na.strings = "", colClasses = classes)
