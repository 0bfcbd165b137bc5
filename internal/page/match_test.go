package page

import (
	"slices"
	"testing"
)

func TestCompare(t *testing.T) {
	for want, pairs := range map[verdict][][2]string{
		same: {{"one\ntwo", "one\n\ntwo"}, {"", ""}, {"Zoë", "Zoe\u0308"}},
		reformatted: {
			{"4155550132", "(415) 555-0132"}, {"(415) 555-0132", "4155550132"}, {"4155550132", "+1 415 555 0132"}, {"ab12", "AB 12"},
			{"1234.5", "$1,234.50"}, {"1234.5", "1.234,50 kr"}, {"1234", "1 234"}, {"1225", "12/25"}, {"", "(___) ___"}, {"-5", "-5.00"},
			{"2027-3-4", "2027/03/04"}, {"2027-03-04", "20270304"}, {"14:30", "2:30 PM"}, {"9:05 am", "09:05"},
		},
		different: {
			{"ABCDEFG", "ABCD"}, {"12.5", "125"}, {"-5", "5"}, {"1234", "12.34"}, {"5", "50"}, {"O'Brien", "OBrien"}, {"a@b.c", "abc"},
			{"new", "the old and new"}, {"", "old"}, {"Zoë", "Zoe"}, {"x", ""}, {"150", "100"}, {"hi 😀", "hi"},
			{"2027-03-04", "20/27/0304"}, {"04/03/2027", "0403-20-27"}, {"14:30", "2:30 AM"},
		},
	} {
		for _, pair := range pairs {
			if got := compare(pair[0], pair[1]); got != want {
				t.Errorf("compare(%q, %q) = %d, want %d", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	options := []option{{ID: 1, Label: "Nigeria", Value: "ng"}, {ID: 2, Label: "Niger"}, {ID: 3, Label: "Portland, OR"}, {ID: 4, Label: "Portland, ME"}, {ID: 5, Label: "Côte d'Ivoire (+225)"}, {ID: 6, Label: "C"}}
	for wanted, want := range map[string][]int{"niger": {2}, "ng": {1}, "Portland": {3, 4}, "portland or": {3}, "Cote d'Ivoire": {5}, "Nig": nil, "Ivoire": nil, "C++": nil, "": nil} {
		found, _ := match(options, wanted)
		var got []int
		for _, o := range found {
			got = append(got, o.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("match(%q) = %v, want %v", wanted, got, want)
		}
	}
	if got := nearest(options, "Portlnd")[0]; got != "Portland, OR" {
		t.Errorf("the nearest to Portlnd is %q", got)
	}
}
