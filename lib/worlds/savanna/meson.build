worlds += files('look.c', 'rules.c')
