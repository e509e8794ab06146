module outside-check

go 1.26.0

require (
	filippo.io/torchwood v0.6.1
	golang.org/x/mod v0.41.0
)

require (
	golang.org/x/crypto v0.56.0 // indirect
	golang.org/x/sync v0.22.0 // indirect
)
