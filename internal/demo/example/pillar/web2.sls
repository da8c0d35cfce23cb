password: glasswort-for-web2
