worlds += files('import.c', 'look.c', 'rules.c')
