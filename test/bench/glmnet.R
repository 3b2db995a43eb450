# Cross-validates the lasso on the arrays in the current folder. Prints the least
# time in milliseconds, and then the error at each penalty.
suppressMessages(library(glmnet))

read <- function(name) readBin(name, "double", file.size(name) / 8, endian = "little")
y <- read("y")
x <- matrix(read("x"), nrow = length(y), byrow = TRUE)
alphas <- read("alphas")
folds <- rep(1:10, each = length(y) / 10)

work <- function() cv.glmnet(x, y, lambda = alphas, foldid = folds, standardize = FALSE)$cvm
errors <- work()
seconds <- min(replicate(5, system.time(work())[["elapsed"]]))
cat(format(c(1000 * seconds, errors), digits = 17))
