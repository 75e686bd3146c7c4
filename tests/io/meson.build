programs += [{'name': 'io/snapshot', 'insides': true, 'sources': drift}]
