package page

import "testing"

func TestSameTarget(t *testing.T) {
	for _, c := range []struct {
		before, after Target
		same          bool
	}{
		{Target{Dialog: "Closes in 10 seconds."}, Target{Dialog: "Closes in 1 second."}, true},
		{Target{Dialog: "Pay within 1:00 (60s)"}, Target{Dialog: "Pay within 0:59 (59s)"}, true},
		{Target{Dialog: "あと10秒"}, Target{Dialog: "あと9秒"}, true},
		{Target{Item: "Build running"}, Target{Item: "Build done"}, true},
		{Target{Dialog: "Delete old.csv?"}, Target{Dialog: "Delete new.csv?"}, false},
		{Target{Dialog: "Delete part1.csv?"}, Target{Dialog: "Delete part2.csv?"}, false},
		{Target{Dialog: "Cancel order #17?"}, Target{Dialog: "Cancel order #18?"}, false},
		{Target{Dialog: "Pay $5?"}, Target{Dialog: "Pay $6?"}, false},
		{Target{Dialog: "Pay 5.00 kr?"}, Target{Dialog: "Pay 6.00 kr?"}, false},
		{Target{Dialog: "Pay € 50"}, Target{Dialog: "Pay € 950"}, false},
		{Target{Dialog: "Delete 1 file"}, Target{Dialog: "Delete 1 account"}, false},
		{Target{Dialog: "Buy 5 shares"}, Target{Dialog: "Buy 50 shares"}, false},
		{Target{Item: "Ada", Record: "Ada"}, Target{Item: "Bo", Record: "Bo"}, false},
		{Target{Name: "Pay 5"}, Target{Name: "Pay 6"}, false},
	} {
		if c.after.Same(c.before) != c.same {
			t.Errorf("%+v, then %+v: want %v", c.before, c.after, c.same)
		}
	}
}
