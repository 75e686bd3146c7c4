worlds += files('life.c', 'look.c', 'races.c', 'rules.c', 'survey.c', 'tables.c')
