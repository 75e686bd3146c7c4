subdir('critters')
