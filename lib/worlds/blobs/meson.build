worlds += files('host.c', 'look.c', 'rules.c')
