programs += [{'name': 'engine/measure'}]
