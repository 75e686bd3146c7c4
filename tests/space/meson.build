programs += {'name': 'space/neighbours', 'insides': true}
