// Package itabs keeps one method table for each pair of an interface and a type.
//
// Compiled code tells which type an interface value holds by the address of its
// table, or itab. If a conversion needs a table that no loaded code has, the
// runtime makes one. Code that is loaded later may bring its own, and would
// then fail to recognise the earlier values in assertions and comparisons.
package itabs
