# Fits a forest to the arrays in the current folder. Prints the least time in
# milliseconds, and then the test error.
suppressMessages(library(ranger))

read <- function(name) readBin(name, "double", file.size(name) / 8, endian = "little")
rows <- function(name, y) {
  x <- matrix(read(name), nrow = length(y), byrow = TRUE)
  colnames(x) <- paste0("x", seq_len(ncol(x)))
  x
}
y <- read("y")
x <- rows("x", y)
test_y <- read("test_y")

# ranger counts a row as often as it was drawn, which is 1.58 times on average,
# so its leaves of 8 are the others' leaves of 5.
seconds <- c()
while (length(seconds) < 2 || sum(seconds) < 2) {
  seconds <- c(seconds, system.time(
    forest <- ranger(
      x = x, y = y, num.trees = 100, mtry = ncol(x) %/% 3, min.bucket = 8, min.node.size = 15,
      oob.error = FALSE, num.threads = 0, verbose = FALSE, seed = 1
    )
  )[["elapsed"]])
}
error <- mean((predict(forest, rows("test_x", test_y))$predictions - test_y)^2)
cat(format(c(1000 * min(seconds), error), digits = 17))
