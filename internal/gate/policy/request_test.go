package policy

import (
	"strings"
	"testing"

	"tabrein/internal/browser"
)

const shop = "https://shop.test/"

// inspect reads "METHOD ADDRESS BODY", then headers as "name: value" and a
// resource type as "type: Ping". An address may be a path on shop.test.
func inspect(text string, headers ...string) *Effect {
	parts := append(strings.SplitN(text, " ", 3), "")
	r := &browser.Request{Method: parts[0], URL: parts[1], Body: []byte(parts[2]), Type: "Fetch", Headers: map[string]string{}}
	if path, ok := strings.CutPrefix(r.URL, "/"); ok {
		r.URL = shop + path
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "type" {
			r.Type = value
		} else {
			r.Headers[name] = value
		}
	}
	return Inspect(r)
}

func TestHarmless(t *testing.T) {
	const beacon = "type: Ping"
	for _, row := range []struct {
		want, request string
		searching     int
		header        string
	}{
		{"query", `POST /gql {"query":"{ me { id } }"}`, 0, ""},
		{"query", `POST /gql {"query":"# mutation\nquery Q { mutations { id } }"}`, 0, ""},
		{"query", `POST /gql [{"query":"query A { a }"},{"query":"{ b }"}]`, 0, ""},
		{"query", `POST /gql {"query":"query A { a } mutation B { b }","operationName":"A"}`, 0, ""},
		{"query", `POST /gql { me { id } }`, 0, "content-type: application/graphql"},
		{"query", `POST /gql query=%7B+me+%7D`, 0, ""},
		{"query", `POST /gql {"operationName":"FeedQuery","extensions":{"persistedQuery":{"sha256Hash":"ab12"}}}`, 0, ""},
		{"query", `POST /gql?operationName=A {"query":"query A { a }"}`, 0, ""},
		{"", `POST /gql?operationName=A {"query":"query A { a } mutation B { b }"}`, 0, ""},
		{"", `POST /query {"query":"mutation { star }"}`, 2, ""},
		{"", `POST /gql [{"query":"{ a }"},{"query":"mutation { b }"}]`, 0, ""},
		{"", `POST /gql [{"query":"{ a }"},{"id":"7"}]`, 0, ""},
		{"", `POST /gql {"query":"query A { a } mutation B { b }","operationName":"B"}`, 0, ""},
		{"", `POST /gql {"query":"query A { a } mutation B { b }"}`, 0, ""},
		{"", `POST /gql?operationName=B {"query":"query A { a } mutation B { b }","operationName":"A"}`, 0, ""},
		{"", `POST /gql?query=mutation%7Bb%7D {"query":"{ a }"}`, 0, ""},
		{"", `POST /query {"operationName":"Star","extensions":{"persistedQuery":{"sha256Hash":"ab12"}}}`, 0, ""},
		{"", `POST /query {"extensions":{"persistedQuery":{"sha256Hash":"ab12"}}}`, 0, ""},
		{"", `POST /gql {"operationName":"DeleteSavedQuery"}`, 0, ""},
		{"", `POST /query {"query":"mutation { cut short"}`, 0, ""},
		{"", `POST /gql {"query":""}`, 0, ""},
		{"", `POST /notes {"query":"{ a }","title":"mine"}`, 0, ""},
		{"", `POST /gql {"query":"{ a }"}`, 0, "x-http-method-override: DELETE"},

		{"search", `POST /api/search {"q":"how to delete"}`, 0, ""},
		{"search", `POST /suggest {"text":"la"}`, 1, ""},
		{"search", `POST /api/cities {"q":"osl","limit":5}`, 1, ""},
		{"search", `POST /flights/search {"from":"OSL","to":"BER"}`, 1, ""},
		{"search", `POST /treffer was=lampe`, 2, "type: Document"},
		{"search", `POST /1/indexes/*/queries {"requests":[{"indexName":"x","query":"a"}]}`, 0, ""},
		{"search", `POST /products/list {"page":2}`, 0, ""},
		{"search", `POST /rpc {"method":"items.list","params":{"folder":3}}`, 0, ""},
		{"search", `POST /ajax.php call=qsearch&q=a`, 0, ""},
		{"search", `POST /page?do=edit text=a&do%5Bpreview%5D=1`, 1, "type: Document"},
		{"search", `POST /orders/search authenticity_token=x&q=a&commit=Search`, 1, "type: Document"},
		{"search", `POST /search {"q":"a","region":"north"}`, 0, ""},
		{"search", `POST /shop.v1.Users/GetUser {"userId":4}`, 0, ""},
		{"search", `POST /trpc/post.list,user.getAll?batch=1 {"0":{"a":1}}`, 0, ""},
		{"search", `POST / {"TableName":"a"}`, 0, "x-amz-target: Store.ListTables"},
		{"search", `POST /users/data draw=2&start=10&length=10`, 0, ""},
		{"", `POST /orders/search q=a&commit=Save`, 1, "type: Document"},
		{"", `POST /orders/search q=a&submit=Delete`, 1, "type: Document"},
		{"", `POST /trpc/post.list,post.star?batch=1 {"0":{"a":1}}`, 0, ""},
		{"", `POST /index.php/list {"item":"milk"}`, 0, ""},
		{"", `POST /settings/search language=de&submit=Save`, 0, ""},
		{"", `POST /api/v1.0/List {"name":"Groceries"}`, 0, ""},
		{"", `POST /docs.v1.Docs/FindAndReplace {"a":"b"}`, 0, ""},
		{"", `POST /tickets draw=2&start=0&length=10&status=closed`, 0, ""},
		{"", `POST /get-quote {"email":"a@b.test"}`, 0, ""},
		{"", `POST /Search.aspx txtSearch=a&__EVENTTARGET=rows%24ctl02%24lnkDelete`, 1, "type: Document"},
		{"", `POST /Search.aspx txtSearch=a&__EVENTARGUMENT=Delete%243`, 1, "type: Document"},
		{"", `POST /admin/search q=ada&row=3`, 0, "type: Document"},
		{"", `POST /admin/search q=ada&bulk=delete`, 0, ""},
		{"", `POST /api/queries {"name":"Mine","query":"a"}`, 0, ""},
		{"", `POST /quiz/7/results {"q1":"a","q2":"b"}`, 0, ""},
		{"", `POST /page text=a&preview=1`, 0, "type: Document"},
		{"", `POST /page/save text=a&preview=1`, 1, "type: Document"},
		{"", `POST /page text=a`, 1, "type: Document"},
		{"search", `POST /?action=check-mail box=in`, 1, ""},
		{"", `POST /?action=check-item id=3`, 0, ""},
		{"", `POST /api/tags {"name":"red"}`, 1, ""},
		{"", `POST /api/items {"q":"lamp"}`, 0, ""},
		{"", `POST /api/items {"q":"lamp","email":"a@b.test"}`, 1, ""},
		{"", `POST /search/save {"q":"lamp"}`, 2, ""},
		{"", `POST /saved-searches {"q":"lamp"}`, 1, ""},
		{"", `POST /search {"q":"lamp","subscribe":true}`, 1, ""},
		{"", `POST /search {"q":"lamp","action":"deleteAll"}`, 1, ""},
		{"", `POST /search to=ada&amount=100`, 0, ""},
		{"", `POST /research {"q":"a"}`, 0, ""},
		{"", `POST /orders?from=search {"sku":1}`, 0, ""},
		{"", `POST /query {"query":"DELETE FROM users"}`, 0, ""},
		{"", `POST /list {"item":"milk"}`, 0, ""},
		{"", `POST /card {"limit":5000}`, 0, ""},
		{"", `POST /rpc [{"method":"items.list"},{"method":"items.star"}]`, 0, ""},
		{"", `POST /rpc {"method":"getOrCreate"}`, 0, ""},
		{"", `POST /rpc {"method":"blockList"}`, 0, ""},
		{"", `DELETE /search {"q":"lamp"}`, 2, ""},
		{"", `POST /search _method=delete&q=lamp`, 2, ""},

		{"analytics", `POST https://region1.google-analytics.com/g/collect?en=purchase`, 0, ""},
		{"analytics", `POST https://counter.test/b x`, 0, beacon},
		{"analytics", `POST https://counter.test/v1/track {"name":"x"}`, 0, ""},
		{"analytics", `POST /collect x`, 0, beacon},
		{"analytics", `POST /api/analytics {"event":"delete_clicked"}`, 0, ""},
		{"analytics", `POST /cdn-cgi/rum {"a":1}`, 0, ""},
		{"", `POST /api/patients/12/vitals {"pulse":60}`, 0, ""},
		{"", `POST /api/issues/12/logs {"event":"work"}`, 0, ""},
		{"", `POST /like id=3`, 0, beacon},
		{"", `POST /orders {"sku":1}`, 0, beacon},
		{"", `POST https://api.other.test/messages/send x`, 0, beacon},
		{"", `POST /collect {"invoice":3}`, 0, ""},
		{"", `POST /collect action=delete`, 0, beacon},
		{"", `POST /events {"event":{"title":"Lunch"}}`, 0, ""},
		{"", `POST /analytics/dashboards {"name":"x"}`, 0, ""},
		{"", `POST /analytics/delete {"event":1}`, 0, ""},
		{"", `POST https://api.other.test/orders {"sku":1}`, 0, ""},
		{"", `POST https://api.other.test/track {"parcel":1}`, 0, "authorization: Bearer x"},
		{"", `POST /telemetry a=1`, 0, "type: Document"},
	} {
		if got := inspect(row.request, row.header).Harmless(shop, row.searching); got != row.want {
			t.Errorf("%s (%d, %s): got %q, want %q", row.request, row.searching, row.header, got, row.want)
		}
	}
}

func TestSafe(t *testing.T) {
	for _, row := range []struct {
		request, header string
		want            bool
	}{
		{"GET /a?method=delete-guide", "", true},
		{"GET /gql?query=%7Ba%7D", "", true},
		{"GET /find?query=gene+mutation+%7Bx%7D", "", true},
		{"GET /a?_method=DELETE", "", false},
		{"GET /a", "x-http-method-override: put", false},
		{"GET /gql?query=mutation%7Ba%7D", "", false},
		{"POST /a", "x-http-method-override: GET", false},
		{"PROPPATCH /a", "", false},
	} {
		if got := inspect(row.request, row.header).Safe(); got != row.want {
			t.Errorf("%s %s: got %v", row.request, row.header, got)
		}
	}
}

func TestShape(t *testing.T) {
	for _, row := range []struct {
		same bool
		a, b string
	}{
		{true, `POST /beat/17?t=1 {"at":1,"id":"a"}`, `POST /beat/2048?t=2 {"id":"b","at":2}`},
		{true, `POST /beat/3f2b8c1e-aaaa-4bcd-8def-0123456789ab`, `POST /beat/9a1b8c1e-12ab-4bcd-beef-abcdefabcdef`},
		{true, `POST /beat/Xk3_ab-QwErTyUiOp9z`, `POST /beat/a-B7cdefGhijkLmn_op`},
		{true, `POST /beat?0.123`, `POST /beat?0.98765`},
		{true, `POST /sync {"seen":{"m17":1}}`, `POST /sync {"seen":{"m18":1,"m19":2}}`},
		{true, `POST /sync ping 1`, `POST /sync ping 2`},
		{false, `POST /api {"op":"sync"}`, `POST /api {"op":"forward"}`},
		{false, `POST /api {"what":"sync"}`, `POST /api {"what":"send"}`},
		{false, `POST /api {"ops":[]}`, `POST /api {"ops":[{"to":"ada"}]}`},
		{false, `POST /api {"batch":[{"type":"seen"}]}`, `POST /api {"batch":[{"type":"seen"},{"type":"star"}]}`},
		{false, `POST /api ["sync",1]`, `POST /api ["star",1]`},
		{false, `POST /api d=%7B%22op%22%3A%22a%22%7D`, `POST /api d=%7B%22op%22%3A%22b%22%7D`},
		{false, `POST /api <sync/>`, `POST /api <star/>`},
		{false, `POST /?_action=refresh`, `POST /?_action=flag`},
		{false, `POST /api`, `POST /api to=ada`},
		{false, `POST /api`, `DELETE /api`},
		{false, `POST /api`, `POST https://other.test/api`},
		{false, `POST /gql {"query":"mutation { seen }"}`, `POST /gql {"query":"mutation { star }"}`},
		{false, `POST /gql {"doc_id":"111"}`, `POST /gql {"doc_id":"222"}`},
	} {
		if same := inspect(row.a).Shape() == inspect(row.b).Shape(); same != row.same {
			t.Errorf("%s and %s: same is %v", row.a, row.b, same)
		}
	}
}

func TestEmpty(t *testing.T) {
	for body, want := range map[string]string{
		`{"name":"Ada","bio":"","members":[],"owner":null,"on":false}`: "bio members owner", `name=Ada&bio=`: "bio", `<a><b>x</b></a>`: "",
	} {
		if got := strings.Join(inspect("PATCH /me "+body).Empty(), " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestUploadIsNoSearch(t *testing.T) {
	e := inspect("POST /search --b\r\nContent-Disposition: form-data; name=\"q\"; filename=\"cv.pdf\"\r\n\r\n\r\n--b--\r\n", "content-type: multipart/form-data; boundary=b")
	if e.Harmless(shop, 2) != "" || len(e.Params) != 1 || e.Params[0].Value != "the file cv.pdf" {
		t.Errorf("got %+v", e.Params)
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("/a?b=%", `{"query":"{a}"}`, "application/json")
	f.Add("", strings.Repeat("[", 5000), "multipart/form-data; boundary=b")
	f.Add("/search", `{"query":"`+strings.Repeat("{a", 20000)+`"}`, "")
	f.Fuzz(func(t *testing.T, path, body, kind string) {
		e := Inspect(&browser.Request{Method: "DELETE", URL: shop + path, Body: []byte(body), Headers: map[string]string{"content-type": kind}})
		if e.Safe() || e.Harmless(shop, 2) != "" || e.Shape() == "" {
			t.Errorf("a DELETE passed: %q %q", path, body)
		}
	})
}
