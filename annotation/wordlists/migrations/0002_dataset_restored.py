from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('wordlists', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='dataset',
            name='restored',
            field=models.DateTimeField(null=True),
        ),
    ]
