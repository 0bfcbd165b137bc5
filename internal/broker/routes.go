package broker

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"tabrein/internal/broker/client"
	"tabrein/internal/practice"
)

// routes is everything that the port offers. No token is enough to answer a
// prompt or change the mode: that takes the pairing credential (see [client.Residence]).
func (b *broker) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/mcp", noForeignOrigin(b.mcpHandler()))
	mux.Handle(client.Path, noForeignOrigin(http.HandlerFunc(b.serveClient)))
	mux.Handle("/extension", b.browsers)
	page := practice.Handler()
	mux.Handle("/practice", page)
	mux.Handle("/practice/", page)
	return loopbackOnly(mux)
}

// loopbackOnly stops DNS rebinding. Any port will do, as a forwarder has its own.
func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && !strings.EqualFold(host, "localhost") {
			http.Error(w, "tabrein answers only to 127.0.0.1 and localhost. Use one of those in the address.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// noForeignOrigin also covers GET, which http.CrossOriginProtection lets by.
func noForeignOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
			http.Error(w, "A web page may not call tabrein.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
