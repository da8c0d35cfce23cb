password: saltbush-for-db1
