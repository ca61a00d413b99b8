"""Serial drivers for shoes and sensor modules. They know no game."""
