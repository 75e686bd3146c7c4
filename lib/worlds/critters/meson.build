worlds += files('import.c', 'rules.c')
