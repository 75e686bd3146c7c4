sources += files('contest.c', 'findings.c', 'knock_out.c', 'samples.c', 'trial.c')
