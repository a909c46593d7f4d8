def either(age, confused):
    return age >= 65 or confused
