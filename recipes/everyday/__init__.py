"""Short, plain sentences for every verb, of the kinds that natural text has too few of."""
