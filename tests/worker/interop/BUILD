platform(name = "host")
