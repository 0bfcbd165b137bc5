package version

import "testing"

func TestOlder(t *testing.T) {
	releases := []string{"0.1.0", "0.1.1", "0.9.0", "0.10.0", "1.0.0"}
	for i, a := range releases {
		for j, b := range releases {
			if got := Older(a, b); got != (i < j) {
				t.Errorf("Older(%s, %s) = %v", a, b, got)
			}
		}
	}
}
