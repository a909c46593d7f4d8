"""What claims range over. Each kind of case has a module: how it is drawn, stored and shown."""
