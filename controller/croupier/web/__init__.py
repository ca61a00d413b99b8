"""What every served page shares: the server, its sockets, its way to the broker, and the modules in `static/`."""
