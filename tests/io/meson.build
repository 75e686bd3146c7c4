programs += [{'name': 'io/snapshot', 'insides': true, 'sources': drift}]
programs += [{'name': 'io/sources', 'sources': drift}]
programs += [{'name': 'io/record'}]
programs += [{'name': 'io/format', 'dependencies': [jansson, zstd]}]
