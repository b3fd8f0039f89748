puts [sc_info version]
