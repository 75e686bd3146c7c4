worlds += files('host.c', 'rules.c')
