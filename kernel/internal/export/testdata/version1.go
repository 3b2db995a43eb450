// Exported from a notebook by bvtlab (checksum 7885cefe).

package main

import (
	"fmt"
)

func main() {
	// In[1]
	x := 6 * 7
	fmt.Println(x)
}
