subdir('critters')
subdir('blobs')
subdir('arena')
