password: samphire-for-web1
