worlds += files('births.c', 'import.c', 'look.c', 'model.c', 'read.c', 'rules.c', 'species.c')
