"""Other people's file formats: circuits to read, and exports and pictures to write."""
