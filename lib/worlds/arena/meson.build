worlds += files('breeding.c', 'look.c', 'rules.c', 'step.c')
