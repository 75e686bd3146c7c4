programs += {'name': 'space/neighbours', 'insides': true, 'threaded': true}
