base:
  web1:
    - web1
  web2:
    - web2
  db1:
    - db1
