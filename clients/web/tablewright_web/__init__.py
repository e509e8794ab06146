"""The web table. This package holds only its files, which `serve --http-port` serves at `/`."""
